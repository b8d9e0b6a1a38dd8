// Codex, for a user who has trusted the project.

export * as api from '../apis/openai.js';

export const name = 'codex';
export const headless = ['codex', 'exec', '--dangerously-bypass-hook-trust', '-'];
export const terminalFlags = [];

/** The hooks are trusted in the dialog, as the flag for that would also turn the shared background server off. */
export async function getReady(terminal, isFirstLaunch) {
  if (isFirstLaunch) {
    await terminal.shows(/2\. Trust all and continue/);
    await terminal.pressUntil('Down', /› 2\. Trust all/);
    await terminal.press('Enter');
  }
  await terminal.shows(/for shortcuts/);
}

/** The files of a home directory, and the variables, that lead it to the model. */
export function configure(modelUrl, projects) {
  const config = `
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
features = { apps = false, plugins = false, daemon_updates = false }

[model_providers.scripted]
name = "Scripted"
base_url = "${modelUrl}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"

[projects]
${projects.map((project) => `${JSON.stringify(project)}.trust_level = "trusted"`).join('\n')}
`;
  return { files: { '.codex/config.toml': config }, env: { SCRIPTED_KEY: 'dummy' } };
}

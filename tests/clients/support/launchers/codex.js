// Codex, for a user who has trusted the project. A flag stands for the user's approval of its hooks.

export * as api from '../apis/openai.js';

const TRUST_HOOKS = '--dangerously-bypass-hook-trust';

export const name = 'codex';
export const headless = ['codex', 'exec', TRUST_HOOKS, '-'];
export const terminalFlags = [TRUST_HOOKS];
export const ready = /for shortcuts|context left/;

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

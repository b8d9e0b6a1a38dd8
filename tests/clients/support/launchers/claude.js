// Claude Code, for a user who has trusted the project and approved its server.

export * as api from '../apis/anthropic.js';

const KEY = 'dummy';

export const name = 'claude';
export const headless = ['claude', '-p'];
export const terminalFlags = ['--permission-mode', 'manual'];
export const getReady = (terminal) => terminal.shows(/manual mode/);

/** The files of a home directory, and the variables, that lead it to the model. */
export function configure(modelUrl, projects) {
  const trusted = { hasTrustDialogAccepted: true, enabledMcpjsonServers: ['plenum'] };
  const state = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [KEY], rejected: [] },
    projects: Object.fromEntries(projects.map((project) => [project, trusted])),
  };
  return {
    files: { '.claude.json': JSON.stringify(state) },
    env: {
      ANTHROPIC_BASE_URL: modelUrl,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
      DISABLE_TELEMETRY: '1',
    },
  };
}

// Gemini CLI, for a user who has trusted the project.

export * as api from '../apis/google.js';

export const name = 'gemini';
export const headless = ['gemini'];
export const terminalFlags = [];
export const getReady = (terminal) => terminal.shows(/Type your message/);

/** The files of a home directory, and the variables, that lead it to the model. */
export function configure(modelUrl, projects) {
  const settings = {
    security: { auth: { selectedType: 'gemini-api-key' } },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    privacy: { usageStatisticsEnabled: false },
    model: { name: 'gemini-2.5-pro' },
  };
  const trusted = Object.fromEntries(projects.map((project) => [project, 'TRUST_FOLDER']));
  return {
    files: {
      '.gemini/settings.json': JSON.stringify(settings),
      '.gemini/trustedFolders.json': JSON.stringify(trusted),
    },
    env: { GEMINI_API_KEY: 'dummy', GOOGLE_GEMINI_BASE_URL: modelUrl, GEMINI_CLI_NO_RELAUNCH: 'true' },
  };
}

import { defineConfig } from 'vite';

export default defineConfig({
  build: {
    chunkSizeWarningLimit: 800,
    rolldownOptions: {
      // One script under one name, so that during a rollout every gateway has what any other's page asks for.
      output: { codeSplitting: false, entryFileNames: 'app.js', assetFileNames: 'app[extname]' },
      // Libraries mark their modules "use client" for server rendering, which the app does not use.
      onLog: (level, log, report) => (log.code === 'MODULE_LEVEL_DIRECTIVE' ? undefined : report(level, log)),
    },
  },
  // For `npx vite web`, beside a stack on its default port.
  server: { proxy: { '^/(api/|web-config.json|local-sign-in)': 'http://127.0.0.1:8080' } },
});

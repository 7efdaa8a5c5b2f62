export {
  askForBackup,
  backupProblemLog,
  backupProblems,
  type BackupRequest,
  backupRequestFile,
  type BackupStatus,
  forgetBackup,
  readBackupRequest,
  readBackupStatus,
  writeBackupStatus,
} from './backup-state.ts';
export { DEFAULT_DATA_FOLDER } from './default-folder.ts';
export { keyFromSecret, mintToken, publicKeySet, tokenSettings } from './local-tokens.ts';
export { type Processor, processorOf, rememberOwnKey, usesSandbox } from './payment-provider.ts';
export {
  ensureRunSecrets,
  ensureSecrets,
  isRunFolder,
  newSecrets,
  readSecrets,
  type RunSecrets,
  type Secrets,
  type ServiceSecrets,
  withServices,
  writeSecrets,
} from './secrets.ts';
export { readStackFile, removeStackFile, type StackFile, writeStackFile } from './stack-file.ts';

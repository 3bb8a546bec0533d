/** Stands in every file and line that the installer owns, and tells them from a user's own. */
export const INSTALLER_MARK = 'added by memory-recall install';

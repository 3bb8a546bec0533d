/** Reports a fault in the file that is being read. The caller adds the file's name. */
export type Warn = (code: string, message: string) => void;

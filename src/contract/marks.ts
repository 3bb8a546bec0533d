/** Stands in every file and line that the installer owns, and tells them from a user's own. */
export const INSTALLER_MARK = 'added by memory-recall install';

/** Every text of a hook starts with this, a word in capitals and a colon. History readers cut such texts out. */
export const PRODUCT_MARK = 'MEMORY RECALL';

/** The first words and the last line of a report's text form. History readers cut out what lies between. */
export const REPORT_OPENING = 'MEMORY RECALL REPORT:';
export const REPORT_CLOSING = 'END OF MEMORY RECALL REPORT';

/** The first words of the brief, as a hook gives it. History readers cut it out up to the first blank line. */
export const BRIEF_OPENING = 'MEMORY RECALL BRIEF:';

/** The first words of the prompt hook's reminder, which is one line. History readers cut that line out. */
export const REMINDER_OPENING = 'MEMORY RECALL REMINDER:';

/** The skill's name, which is also that of its folder. */
export const SKILL_NAME = 'memory-recall';

/** The first words of each line that gives a rule. History readers cut those lines out. */
export const RULE_OPENING = 'MEMORY RECALL RULE:';

/** The first words of the result of a command that a hook held to show its rules. That is no failure. */
export const HOLD_OPENING = `${RULE_OPENING} This command has not run yet.`;

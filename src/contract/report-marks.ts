/** The first words and the last line of a report's text form. History readers cut out what lies between. */
export const REPORT_OPENING = 'MEMORY RECALL REPORT:';
export const REPORT_CLOSING = 'END OF MEMORY RECALL REPORT';

// The closed word classes of English. They are indexed, but find a memory only in a query that has no other words.
const FUNCTION_WORDS = [
  'a an the this that these those some any each every all both either neither such other another many much',
  'i me my mine myself we us our ours ourselves you your yours yourself he him his himself she her hers herself',
  'it its itself they them their theirs themselves there here',
  'what which who whom whose when where why how whether',
  'am is are was were be been being do does did doing done have has had having',
  'can could shall should will would may might must',
  'dont doesnt didnt isnt arent wasnt werent hasnt havent hadnt cant couldnt shouldnt wont wouldnt',
  'about as at by during for from in into of on onto to upon with within',
  'and or but nor if so than then because while also too very just not',
];

const STOP_WORDS = new Set(FUNCTION_WORDS.join(' ').split(' '));

export const isStopWord = (word: string): boolean => STOP_WORDS.has(word);

// Recalls from the project around the working directory: node examples/recall.mjs "why did we drop redis"
import { explore, reportText, select } from 'memory-recall';

const objective = process.argv[2] ?? 'How is this project designed?';
const searches = [{ query: objective }, { query: objective, type: 'decision' }];

// A worker judges the candidates. This example takes the first two.
const { round, candidates } = await explore({ objective, explore: searches });
const picks = candidates.slice(0, 2).map(({ id }) => ({ id, classification: 'direct', reason: 'It ranks high' }));

console.log(reportText(await select({ round, select: picks })));

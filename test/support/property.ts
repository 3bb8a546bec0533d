import fc from 'fast-check';

/** Checks a property with a fixed seed. `npm run fuzz` multiplies the runs and picks another seed. */
export const check = (property, runs = 100) =>
  fc.assert(property, {
    seed: Number(process.env.FUZZ_SEED ?? 1),
    numRuns: runs * Number(process.env.FUZZ_FACTOR ?? 1),
  });

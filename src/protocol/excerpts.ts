/** How much of the candidates a worker is shown. */
export const EXCERPTS = {
  /** The characters for each of the best candidates, if the reply has room. */
  longest: 1200,
  /** Candidates come in groups of this many. Each group gets its share of `longest`, and all later ones the least. */
  group: 6,
  shares: [1, 0.45],
  leastShare: 0.2,
  /** A turn of at most this many characters is shown with what it replies to, which gets this share. */
  shortTurn: 250,
  leadShare: 0.2,
};

/** The oldest Node that runs Mission, as major and minor version. */
export const OLDEST_NODE = '20.17';

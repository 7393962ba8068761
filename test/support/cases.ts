const SHARE = Number(process.env.CASES_SHARE ?? 1);

/** How many seeded cases a slow property tries. The quick run tries the first twentieth. */
export const cases = (count: number) => Math.ceil(count * SHARE);

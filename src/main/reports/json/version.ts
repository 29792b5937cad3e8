/** Goes up only with a change that an older reader would get wrong. Every later version must read the earlier ones. */
export const SCHEMA_VERSION = 1

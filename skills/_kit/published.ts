// What `import … from 'daybell'` gives. Built-in skills import api.ts instead, since loading all of zod
// would double the time of every command.
export * as z from 'zod/mini';
export * from './api.ts';

// This file is copied beside the bundle as it is, because code that starts from V8's cache cannot import an ES module.
/** @param {string} url @returns {Promise<Record<string, unknown>>} */
exports.realImport = (url) => import(url);

export { getRequestListener } from '@hono/node-server';
export { Hono } from 'hono';
export { bodyLimit } from 'hono/body-limit';
export { getCookie, setCookie } from 'hono/cookie';
export { html, raw } from 'hono/html';
export { stream } from 'hono/streaming';

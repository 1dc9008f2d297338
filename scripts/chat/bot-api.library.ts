// The web build is a quarter of the size. The Node one also breaks once minified: its node-fetch
// recognises a signal by the name of its class.
export { Api } from 'grammy/web';

import { serveWithFaults } from './ntfy.ts';

const refusal = (status, message) => ({ status, body: { type: 'error', error: { type: 'error', message } } });

/**
 * A loopback model that speaks both providers' protocols. `say` queues replies: text, or `{ text, stop }` for
 * one that ends badly. `asked` holds each request's body, and `fields()` the data that was in it.
 */
export async function serveModel(t, { key } = {}) {
  const asked = [];
  const replies = [];

  function handle({ method, url, headers }, bytes) {
    const isAnthropic = url === '/v1/messages';
    if (method !== 'POST' || !(isAnthropic || url === '/v1/chat/completions'))
      return refusal(404, 'not found');
    if (key && (isAnthropic ? headers['x-api-key'] !== key : headers.authorization !== `Bearer ${key}`))
      return refusal(401, 'invalid key');
    const body = JSON.parse(bytes);
    const { model, messages, max_tokens } = body;
    if (!model || !messages?.length) return refusal(400, 'model and messages are required');
    if (isAnthropic && !(headers['anthropic-version'] && max_tokens && messages[0].role === 'user'))
      return refusal(400, 'anthropic-version, max_tokens and a first message from the user are required');

    asked.push(body);
    const next = replies.shift() ?? 'A summary.';
    const { text, stop } = typeof next === 'string' ? { text: next } : next;
    const content = [
      { type: 'thinking', thinking: 'Let me see.', signature: 'c2ln' },
      { type: 'text', text },
    ];
    const choice = { index: 0, message: { role: 'assistant', content: text }, finish_reason: stop ?? 'stop' };
    return {
      status: 200,
      body: isAnthropic
        ? { id: 'msg_1', type: 'message', role: 'assistant', model, content, stop_reason: stop ?? 'end_turn' }
        : { id: 'chatcmpl-1', object: 'chat.completion', model, choices: [choice] },
    };
  }

  const site = await serveWithFaults(t, { handle, refuse: (status) => refusal(status, 'failed') });
  return {
    ...site,
    asked,
    fields: () => asked.map(({ messages }) => JSON.parse(messages.at(-1).content)),
    say: (...next) => replies.push(...next),
    /** Its section of config.yaml. */
    config: (provider = 'openai') =>
      `model: { provider: ${provider}, base_url: "${site.url}", name: small }\n`,
  };
}

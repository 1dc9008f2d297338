// How each provider is asked one question, and where the answer is in its reply.
import * as z from 'zod/mini';
import type { ModelOptions } from '../../../state/config/services.ts';

// Far more than an answer needs, since a model's hidden reasoning counts against it.
const MOST_TOKENS = 2000;

interface Prompt {
  instructions: string;
  /** JSON, so that outside text cannot pass for the instructions. */
  data: string;
}

interface Provider {
  /** Its own service, which needs a key. */
  baseUrl: string;
  url(baseUrl: string): string;
  headers(key: string | undefined): Record<string, string>;
  body(name: string, prompt: Prompt, isOwnService: boolean): object;
  reply: z.ZodMiniType<{ text: string; isWhole: boolean }>;
}

export const PROVIDERS: Record<ModelOptions['provider'], Provider> = {
  openai: {
    baseUrl: 'https://api.openai.com/v1',
    url: (baseUrl) => `${baseUrl}${new URL(baseUrl).pathname === '/' ? '/v1' : ''}/chat/completions`,
    headers: (key) => ({ ...(key && { authorization: `Bearer ${key}` }) }),
    body: (model, { instructions, data }, isOwnService) => ({
      model,
      // OpenAI's newer models refuse the old name, and Ollama knows no other.
      [isOwnService ? 'max_completion_tokens' : 'max_tokens']: MOST_TOKENS,
      messages: [
        { role: 'system', content: instructions },
        { role: 'user', content: data },
      ],
    }),
    reply: z.pipe(
      z.object({
        choices: z.array(
          z.object({
            message: z.object({ content: z.nullish(z.string()) }),
            finish_reason: z.nullish(z.string()),
          }),
        ),
      }),
      z.transform(({ choices: [first] }) => ({
        text: first?.message.content ?? '',
        isWhole: !['length', 'content_filter'].includes(first?.finish_reason ?? ''),
      })),
    ),
  },
  anthropic: {
    baseUrl: 'https://api.anthropic.com',
    url: (baseUrl) => `${baseUrl.replace(/\/v1$/, '')}/v1/messages`,
    headers: (key) => ({ 'anthropic-version': '2023-06-01', ...(key && { 'x-api-key': key }) }),
    body: (model, { instructions, data }) => ({
      model,
      max_tokens: MOST_TOKENS,
      system: instructions,
      messages: [{ role: 'user', content: data }],
    }),
    reply: z.pipe(
      z.object({
        content: z.array(z.object({ type: z.string(), text: z.optional(z.string()) })),
        stop_reason: z.nullish(z.string()),
      }),
      z.transform(({ content, stop_reason }) => ({
        text: content.map(({ type, text = '' }) => (type === 'text' ? text : '')).join(''),
        isWhole: stop_reason === 'end_turn',
      })),
    ),
  },
};

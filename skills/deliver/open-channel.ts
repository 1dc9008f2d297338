import type { ChannelOptions } from '../../state/config/services.ts';
import type { Settings } from '../../state/config/settings.ts';
import type { Secrets } from '../../state/secrets.ts';
import type { Channel, OpenChannel } from './channel.ts';

const LOADERS: {
  [Name in keyof ChannelOptions]: () => Promise<{ open: OpenChannel<ChannelOptions[Name]> }>;
} = {
  telegram: () => import('./channels/telegram.ts'),
  ntfy: () => import('./channels/ntfy.ts'),
  email: () => import('./channels/email.ts'),
  desktop: () => import('./channels/desktop.ts'),
  webhook: () => import('./channels/webhook.ts'),
};

/** `name` must be a channel that is configured. */
export async function openChannel<Name extends keyof ChannelOptions>(
  name: Name,
  settings: Settings,
  secrets: Secrets,
): Promise<Channel> {
  const { open } = await LOADERS[name]();
  const options = settings.channels?.[name] as ChannelOptions[Name];
  return open({ ...options, hasChat: settings.chat !== undefined }, secrets);
}

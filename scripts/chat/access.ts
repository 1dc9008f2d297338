import { wholeFile } from '../../state/contract.ts';
import { sessionState } from '../../state/files/session-state.ts';

export const CHAT = { actor: 'chat', reads: [], writes: [wholeFile(sessionState)] } as const;

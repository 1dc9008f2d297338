import { writeFileSync } from 'node:fs';
import { contractPage } from './contract-page.ts';

writeFileSync('docs/state-contract.md', contractPage());

// Why there is no summary. These sentences reach the logs and the brief, so none is built from data.
const FAILURES = {
  noToken: 'DAYBELL_TESSIE_TOKEN is not set. Run `daybell secret set DAYBELL_TESSIE_TOKEN`.',
  refusedToken: 'Tessie refused the token. Replace it with `daybell secret set DAYBELL_TESSIE_TOKEN`.',
  noFleet:
    'Tessie gave no usable list of vehicles, or one over 1 MiB. If that lasts, check the network and tessie.base_url.',
  largeFleet: 'The account has more than the limit of 100 vehicles. Archive some in Tessie.',
  unsafeName:
    'A vehicle’s name is longer than 100 characters or holds invisible ones. Rename it in the Tesla app.',
  changedFleet: 'The list of vehicles changed while it was being read. Run `daybell run tessie-brief`.',
  changedPolicy: 'config.yaml changed while vehicles were being read. Run `daybell run tessie-brief`.',
  changedZone: 'The home zone changed while vehicles were being read. Run `daybell run tessie-brief`.',
  internal: 'A storage or program error stopped the check. Run `daybell doctor`.',
};

export class Failure extends Error {
  constructor(reason: keyof typeof FAILURES) {
    super(FAILURES[reason]);
  }
}

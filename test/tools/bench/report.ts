// The table of results. A missed target sets the exit code.

export const rows = [['Work', 'Measured', 'Target', '', 'From']];

export function report(
  name: string,
  figure: number,
  unit: string,
  from: string,
  target?: `${'≤' | '≥'} ${number}`,
): void {
  const bound = Number(target?.slice(2));
  const isMet = target?.startsWith('≤') ? figure <= bound : figure >= bound;
  if (target && !isMet) process.exitCode = 1;
  rows.push([
    name,
    `${figure.toFixed(2)} ${unit}`,
    target ?? '',
    target ? (isMet ? 'met' : 'MISSED') : '',
    from,
  ]);
}

export function compare(
  name: string,
  [a, b]: [number, number],
  measure: string,
  unit: string,
  target?: Parameters<typeof report>[4],
): void {
  report(name, a / b, `× ${unit}`, `${Math.round(a)} / ${Math.round(b)} ${measure}`, target);
}

/** Give it each line of a Markdown text in turn. It says whether the line belongs to a code block. */
export function codeFenceTracker(): (line: string) => boolean {
  let open: string | undefined;
  return (line) => {
    const fence = /^\s*(`{3,}(?=[^`]*$)|~{3,})/.exec(line)?.[1];
    const wasOpen = open !== undefined;
    if (open === undefined) open = fence;
    else if (fence?.startsWith(open)) open = undefined;
    return wasOpen || fence !== undefined;
  };
}

/** The same, for a comment that starts a line. */
export function commentTracker(): (line: string) => boolean {
  let isOpen = false;
  return (line) => {
    const isInside = isOpen || line.trimStart().startsWith('<!--');
    isOpen = isInside && !line.includes('-->');
    return isInside;
  };
}

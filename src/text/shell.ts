import { forEachChild, parse, type SyntaxNode } from 'unbash';

/** The words of each simple command that a shell would run for this line, in order. Quoted text and here-documents are no commands. */
export function splitCommands(line: string): string[][] {
  const commands: string[][] = [];
  function visit(node: SyntaxNode): void {
    forEachChild(node, visit);
    if (node.type !== 'Command' || !node.name) return;
    commands.push([node.name, ...node.suffix].flatMap((word) => (word.type === 'Word' ? word.value : [])));
  }
  visit(parse(line));
  return commands;
}

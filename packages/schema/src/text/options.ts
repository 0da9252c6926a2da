/** Writes an option of a library function, and perhaps its value, as the user would give it. */
export type OptionSpelling = (name: string, value?: string) => string;

/** What a program does in place of these, which are no options of the function that names them. */
const IN_CODE: Record<string, string> = {
  fromKubernetes: '`from.kubernetes`',
  hydrate: 'the recipe to `hydrateRecipe`',
  scanCluster: 'pass a `reader`',
  setString: 'a string for its value',
  skip: 'the `skip` settings',
  stableFor: '`wait.stableForMs`',
};

const asInCode: OptionSpelling = (name, value) => {
  if (IN_CODE[name]) return IN_CODE[name];
  return value === undefined ? `\`${name}\`` : `\`${name}: ${value}\``;
};

let spelling = asInCode;

/** For a program whose users give options another way, as the CLI's do by flags. It applies to every later message. */
export function spellOptionsWith(own: OptionSpelling): void {
  spelling = own;
}

/** An option, for a message that says what to pass. Call it when the message is made, and not when its module loads. */
export const optionName: OptionSpelling = (name, value) => spelling(name, value);

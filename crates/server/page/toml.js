// Formats a profile as the text of a profile file.

/** @type {(entry: [string, unknown]) => string} */
const formatEntry = ([key, value]) =>
  `${/^[\w-]+$/.test(key) ? key : JSON.stringify(key)} = ${formatValue(value)}`;

/** @type {(table: object) => [string, unknown][]} TOML has no null. */
const listEntries = (table) => Object.entries(table).filter(([, value]) => value !== null);

/** @type {(value: unknown) => string} */
function formatValue(value) {
  if (Array.isArray(value)) return `[${value.map(formatValue).join(", ")}]`;
  if (value instanceof Object) return `{ ${listEntries(value).map(formatEntry).join(", ")} }`;
  return JSON.stringify(value);
}

/** @type {(profile: object) => string} */
export function formatProfile(profile) {
  const [settings, tables] = [/** @type {string[]} */ ([]), /** @type {string[]} */ ([])];
  for (const [key, value] of listEntries(profile)) {
    if (!Array.isArray(value)) settings.push(formatEntry([key, value]));
    else
      tables.push(
        ...value.map((table) => [`[[${key}]]`, ...listEntries(table).map(formatEntry)].join("\n")),
      );
  }
  return `${[settings.join("\n"), ...tables].join("\n\n")}\n`;
}

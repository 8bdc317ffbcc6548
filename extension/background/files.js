/** Text in the extension's private files. */

/** @param {FileSystemFileHandle} file */
export const readText = async (file) => (await file.getFile()).text();

/** @param {FileSystemFileHandle} file @param {string} text */
export async function writeText(file, text) {
  const writer = await file.createWritable();
  await writer.write(text);
  await writer.close();
}

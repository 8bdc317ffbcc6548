import { button, problemNote } from "./controls.js";
import { WEB_ACCESS } from "./open-pages.js";

/** A way back for a user who has withdrawn the extension's access to sites. */
export async function accessNote() {
  if (await chrome.permissions.contains(WEB_ACCESS)) return null;
  const allow = async () => (await chrome.permissions.request(WEB_ACCESS)) && location.reload();
  const text = "The browser keeps Trodden off some or all sites, so visits there are not recorded.";
  return problemNote(text, button("Allow on all sites", allow));
}

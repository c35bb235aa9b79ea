const COPIED_NOTE_MS = 1500;

/** Posts are plain HTML, so their buttons are served from here. */
export function onPostClick(event: MouseEvent): void {
  const control = event.target instanceof Element && event.target.closest('.post-body :is(.copy, .picture)');
  if (control instanceof HTMLButtonElement) void copyCode(control);
  else if (control instanceof HTMLAnchorElement && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    if (control.classList.contains('failed')) return;
    event.preventDefault();
    showPicture(control);
  }
}

async function copyCode(button: HTMLButtonElement): Promise<void> {
  const code = button.nextElementSibling as HTMLElement;
  try {
    await navigator.clipboard.writeText(code.innerText);
    button.textContent = 'Copied';
  } catch {
    // Browsers keep the clipboard from a site on plain HTTP.
    getSelection()?.selectAllChildren(code);
    button.textContent = 'Selected';
  }
  setTimeout(() => (button.textContent = 'Copy'), COPIED_NOTE_MS);
}

function showPicture(link: HTMLAnchorElement): void {
  const picture = Object.assign(new Image(), { alt: link.dataset.alt || 'A picture in this post' });
  picture.onload = () => link.replaceWith(picture);
  picture.onerror = () => {
    link.classList.add('failed');
    link.textContent = `The picture did not load; open it on ${link.host}`;
  };
  link.textContent = 'Loading the picture…';
  picture.src = link.href;
}

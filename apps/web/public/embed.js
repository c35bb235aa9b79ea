/* global document, addEventListener */
// Puts the search box where its tag stands:
// <script src="https://answers.example.org/embed.js" data-forums="a.example,b.example" data-theme="auto" async></script>
(() => {
  const tag = document.currentScript;
  const address = new URL('/embed', tag.src);
  for (const forum of (tag.dataset.forums ?? '').split(',')) {
    if (forum.trim()) address.searchParams.append('forum', forum.trim());
  }
  if (tag.dataset.theme) address.searchParams.set('theme', tag.dataset.theme);

  const frame = Object.assign(document.createElement('iframe'), {
    src: address.href,
    title: 'Search for an answer',
  });
  // A frame is see-through only while its colour scheme is the same as its content's.
  const colorScheme = tag.dataset.theme === 'auto' ? 'light dark' : (tag.dataset.theme ?? 'light');
  Object.assign(frame.style, { display: 'block', width: '100%', height: '52px', border: '0', colorScheme });
  addEventListener('message', ({ source, origin, data }) => {
    if (source !== frame.contentWindow || origin !== address.origin) return;
    if (Number.isFinite(data?.unburyHeight)) frame.style.height = `${data.unburyHeight}px`;
  });
  tag.after(frame);
})();

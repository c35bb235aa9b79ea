import { UnburyError } from '#core/errors';
import { markup } from '../../text/markup';
import { defineRoute } from '../route';

/** The OpenSearch format's own limit. */
const SHORT_NAME_CHARACTERS = 16;

export const siteRoutes = [
  defineRoute({
    method: 'GET',
    path: '/api/health',
    role: 'visitor',
    summary: 'Whether the site can answer',
    produces: 'application/json',
    handle: ({ services }) => Response.json(services.site.health()),
  }),
  defineRoute({
    method: 'GET',
    path: '/api/v1/opensearch.xml',
    role: 'visitor',
    summary: 'The description by which a browser adds this search engine',
    produces: 'application/opensearchdescription+xml',
    handle({ services, origin }) {
      const { name } = services.site.settings();
      const description = markup`<?xml version="1.0" encoding="UTF-8"?>
<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
  <ShortName>${[...name].slice(0, SHORT_NAME_CHARACTERS).join('')}</ShortName>
  <Description>Search forums for the answer with ${name}</Description>
  <InputEncoding>UTF-8</InputEncoding>
  <Image width="16" height="16" type="image/svg+xml">${origin}/icon.svg</Image>
  <Url type="text/html" method="get" template="${origin}/search?q={searchTerms}"/>
  <Url type="application/x-suggestions+json" template="${origin}/api/v1/suggestions/opensearch?q={searchTerms}"/>
  <Url type="application/atom+xml" template="${origin}/api/v1/search.atom?q={searchTerms}"/>
</OpenSearchDescription>
`;
      const headers = { 'content-type': 'application/opensearchdescription+xml; charset=utf-8' };
      return new Response(description.text, { headers });
    },
  }),
  defineRoute({
    method: 'GET',
    path: '/api/v1/logo',
    role: 'visitor',
    summary: "The site's logo",
    produces: 'image/*',
    handle({ services }) {
      const [, type, base64] = /^data:(.+?);base64,(.+)$/.exec(services.site.settings().logo ?? '') ?? [];
      if (!type || !base64)
        throw new UnburyError('not-found', 'This site has no logo; an admin can add one.');
      return new Response(Buffer.from(base64, 'base64'), {
        headers: {
          'content-type': type,
          // Pages put a hash of the picture in this address.
          'cache-control': 'public, max-age=86400',
          // An SVG file is a document, so it must not open as a page of this site.
          'content-disposition': 'attachment',
        },
      });
    },
  }),
];

import manifest from '../../../../package.json';
import { describeApi } from '../openApi';
import { defineRoute, type Route } from '../route';
import { accountRoutes } from './account';
import { adminRoutes } from './admin';
import { forumRoutes } from './forums';
import { forYouRoutes } from './forYou';
import { learningRoutes } from './learning';
import { moderationRoutes } from './moderation';
import { searchRoutes } from './search';
import { siteRoutes } from './site';
import { threadRoutes } from './threads';
import { transferRoutes } from './transfer';
import { userRoutes } from './users';

const openApiRoute = defineRoute({
  method: 'GET',
  path: '/api/v1/openapi.json',
  role: 'visitor',
  summary: 'This document',
  produces: 'application/json',
  handle: ({ services, origin }) =>
    Response.json(
      describeApi(ROUTES, { title: services.site.settings().name, version: manifest.version, origin }),
    ),
});

/** Every route of the API. Where two paths match a request, the earlier one answers. */
export const ROUTES: readonly Route[] = [
  ...searchRoutes,
  ...threadRoutes,
  ...forYouRoutes,
  ...accountRoutes,
  ...userRoutes,
  ...forumRoutes,
  ...adminRoutes,
  ...siteRoutes,
  ...moderationRoutes,
  ...learningRoutes,
  ...transferRoutes,
  openApiRoute,
];

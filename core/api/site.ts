import { z } from 'zod';

const MAX_LOGO_CHARACTERS = 300_000;

export const siteSettingsSchema = z.object({
  name: z.string().trim().min(1).max(60),
  logo: z
    .string()
    .max(MAX_LOGO_CHARACTERS, 'expected a picture under 200 kB')
    .regex(
      /^data:image\/(png|jpeg|webp|svg\+xml);base64,[\w+/=]+$/,
      'expected a PNG, JPEG, WebP or SVG picture',
    )
    .nullable(),
  /** Whether searching needs an account. */
  isPrivate: z.boolean(),
  openSignUp: z.boolean(),
  /** The sites that may embed the search box. */
  embedOrigins: z.array(z.url({ protocol: /^https?$/ }).transform((url) => new URL(url).origin)).max(100),
});
export type SiteSettings = z.output<typeof siteSettingsSchema>;

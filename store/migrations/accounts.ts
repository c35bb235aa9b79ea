/** The first four tables are better-auth's, with its column names. Every time here is ISO 8601 text, as it writes them. */
export const accounts = `
CREATE TABLE users (
  id TEXT NOT NULL PRIMARY KEY,
  name TEXT NOT NULL,
  email TEXT NOT NULL UNIQUE,
  emailVerified INTEGER NOT NULL DEFAULT 0,
  image TEXT,
  createdAt TEXT NOT NULL,
  updatedAt TEXT NOT NULL,
  role TEXT NOT NULL DEFAULT 'reader',
  isDisabled INTEGER NOT NULL DEFAULT 0,
  signedInAt TEXT
) STRICT;

CREATE TABLE sessions (
  id TEXT NOT NULL PRIMARY KEY,
  userId TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
  token TEXT NOT NULL UNIQUE,
  expiresAt TEXT NOT NULL,
  createdAt TEXT NOT NULL,
  updatedAt TEXT NOT NULL,
  ipAddress TEXT,
  userAgent TEXT
) STRICT;
CREATE INDEX sessions_by_user ON sessions (userId);

CREATE TABLE logins (
  id TEXT NOT NULL PRIMARY KEY,
  userId TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
  accountId TEXT NOT NULL,
  providerId TEXT NOT NULL,
  password TEXT,
  accessToken TEXT,
  refreshToken TEXT,
  idToken TEXT,
  accessTokenExpiresAt TEXT,
  refreshTokenExpiresAt TEXT,
  scope TEXT,
  createdAt TEXT NOT NULL,
  updatedAt TEXT NOT NULL
) STRICT;
CREATE INDEX logins_by_user ON logins (userId);

CREATE TABLE verifications (
  id TEXT NOT NULL PRIMARY KEY,
  identifier TEXT NOT NULL,
  value TEXT NOT NULL,
  expiresAt TEXT NOT NULL,
  createdAt TEXT NOT NULL,
  updatedAt TEXT NOT NULL
) STRICT;

-- One-time links: to set the site up, to join it, or to choose a new password.
CREATE TABLE account_links (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  token_hash TEXT NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  role TEXT,
  note TEXT,
  user_id TEXT REFERENCES users ON DELETE CASCADE,
  issuer_id TEXT REFERENCES users ON DELETE CASCADE,
  expires_at TEXT NOT NULL
) STRICT;

CREATE TABLE api_keys (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  token_hash TEXT NOT NULL UNIQUE,
  ending TEXT NOT NULL,
  name TEXT NOT NULL,
  role TEXT NOT NULL,
  owner_id TEXT NOT NULL REFERENCES users ON DELETE CASCADE,
  created_at TEXT NOT NULL,
  used_at TEXT,
  expires_at TEXT
) STRICT;
`;

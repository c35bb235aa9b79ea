export { feed } from './feed';
export { interview } from './interview';
export { PersonalScope, type Person } from './personalScope';
export { personalSearch } from './personalSearch';

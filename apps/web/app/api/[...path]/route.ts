import { dispatch } from '../../../api/dispatch';
import { ROUTES } from '../../../api/routes';

function handle(request: Request): Promise<Response> {
  return dispatch(ROUTES, request);
}

export { handle as DELETE, handle as GET, handle as PATCH, handle as POST, handle as PUT };

import { defineGateway } from '@tiffin/gateway';
import { webApp } from './web-app.ts';

export default defineGateway(webApp);

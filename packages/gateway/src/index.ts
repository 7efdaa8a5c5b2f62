export { defineGateway } from './gateway.ts';

import { startDesktop } from './hosts/electron/desktop'

void startDesktop()

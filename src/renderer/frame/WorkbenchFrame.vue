<script setup lang="ts">
import { DockviewVue, type DockviewTheme, type VueComponent } from 'dockview-vue'
import { watch, type Component } from 'vue'
import { disconnected, isDesktop } from '../channel'
import { COMMAND_SETS } from '../commands'
import { startAuthoring } from '../editor/authoring'
import { PANES } from '../panes'
import RunToolbar from '../run/RunToolbar.vue'
import { useFocus } from '../stores/focus'
import { useFindings } from '../stores/findings'
import { useProblems } from '../stores/problems'
import ContextMenu from '../ui/ContextMenu.vue'
import DialogHost from '../ui/DialogHost.vue'
import NoticeList from '../ui/NoticeList.vue'
import { installCommands } from './command-center'
import { arrangeFor, attachDock } from './layout'
import MenuBar from './MenuBar.vue'
import PaneHost from './PaneHost.vue'

const THEME: DockviewTheme = { name: 'lirscope', className: 'dock-theme' }
const COMPONENTS = { pane: PaneHost as Component as VueComponent }

startAuthoring()
installCommands(COMMAND_SETS)
useProblems()
useFindings()

const focus = useFocus()
watch(
  () => focus.source && (focus.source.kind === 'lir' ? 'lir' : 'dump'),
  (kind) => kind && arrangeFor(kind)
)
</script>

<template>
  <div class="pane">
    <div v-if="disconnected" class="banner" role="alert">
      This page is disconnected: the server has stopped, or another page has taken over. Reload it to connect again.
    </div>
    <header class="toolbar top" :inert="disconnected">
      <MenuBar v-if="!isDesktop" />
      <RunToolbar />
    </header>
    <main class="dock" :inert="disconnected">
      <DockviewVue
        style="height: 100%"
        :theme="THEME"
        :components="COMPONENTS"
        disable-floating-groups
        @ready="attachDock($event.api, PANES)"
      />
    </main>
    <NoticeList />
    <ContextMenu />
    <DialogHost />
  </div>
</template>

<style scoped>
.top {
  flex-wrap: wrap;
  min-height: 34px;
  background: var(--bg-raised);
}
.dock {
  flex: 1;
  min-height: 0;
}
</style>

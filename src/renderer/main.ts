import 'dockview-vue/dist/styles/dockview.css'
import './styles/tokens.css'
import './styles/base.css'
import './styles/dock.css'
import { createPinia } from 'pinia'
import { createApp } from 'vue'
import { onEvent } from './api'
import WorkbenchFrame from './frame/WorkbenchFrame.vue'
import { loadPreferences } from './stores/preferences'
import { notify, notifyFailure } from './ui/notices'

onEvent('notice', notify)
window.addEventListener('unhandledrejection', ({ reason }) => {
  // Monaco abandons work by rejecting with this.
  if (reason?.name !== 'Canceled') notifyFailure(reason)
})

await loadPreferences()

const app = createApp(WorkbenchFrame).use(createPinia())
app.config.errorHandler = (error) => {
  console.error(error)
  notifyFailure(error)
}
app.mount('#app')

<script setup lang="ts">
import { computed } from 'vue'
import type { Command } from '../command'
import { pick } from '../ui/dialogs'
import { showMenu, type MenuItem } from '../ui/menu'
import { commands, MENUS } from './command-center'
import { describeShortcut } from './shortcuts'

const menus = computed(() => MENUS.filter((menu) => commands.value.some((command) => command.menu === menu)))

/** A submenu opens as a list to pick from. */
function itemsOf(menu: Command['menu']): MenuItem[] {
  const own = commands.value.filter((command) => command.menu === menu)
  return own.flatMap((command, index): MenuItem[] => {
    const { submenu, group, shortcut } = command
    const previous = own[index - 1]
    if (submenu && submenu === previous?.submenu) return []
    const members = own.filter((member) => member.submenu === submenu)
    const item = submenu
      ? { title: `${submenu}…`, run: async () => (await pick(submenu, members))?.run() }
      : { ...command, hint: describeShortcut(shortcut) }
    return previous && previous.group !== group ? ['separator', item] : [item]
  })
}
</script>

<template>
  <nav role="menubar">
    <button
      v-for="menu in menus"
      :key="menu"
      class="quiet"
      role="menuitem"
      @click="showMenu($event.currentTarget as Element, itemsOf(menu))"
    >
      {{ menu }}
    </button>
  </nav>
</template>

<style scoped>
nav {
  display: flex;
  padding-right: 6px;
  border-right: 1px solid var(--border);
}
</style>

<script setup lang="ts">
import FlagBox from './FlagBox.vue'

const DIAGNOSTIC = '-XX:+UnlockDiagnosticVMOptions'
const JVMCI = '-XX:+UnlockExperimentalVMOptions -XX:+EnableJVMCI -XX:+UseJVMCICompiler'

const RECIPES = [
  {
    vm: 'HotSpot 17 and later',
    flags: `${DIAGNOSTIC} -XX:+PrintAssembly -XX:+PrintMethodData -XX:+LogCompilation -XX:LogFile=dumps/hotspot.xml`,
    note: 'Code, profiles and inlining. It needs no hsdis.'
  },
  {
    vm: 'Graal',
    flags: `${JVMCI} -Dgraal.Dump=:1 -Dgraal.PrintCFG=true -Dgraal.PrintGraph=false -Dgraal.DumpPath=dumps ${DIAGNOSTIC} -XX:+PrintMethodData`,
    note: 'Send the output to dumps/profiles.log. Newer versions say -Djdk.graal. and PrintBackendCFG.'
  },
  {
    vm: 'Dart JIT',
    flags: '--disassemble --code_comments --print_flow_graph_filter=package:',
    note: 'Redirect with 2>dumps/jit.txt.'
  },
  {
    vm: 'Dart AOT (gen_snapshot)',
    flags: '--disassemble --code_comments --print_instruction_stats --print_instructions_sizes_to=dumps/sizes.json',
    note: 'Redirect with 2>dumps/aot.txt.'
  }
]
</script>

<template>
  <section class="flags">
    <p class="dim">Make a folder <span class="mono">dumps</span>, watch it, and run your program with these flags.</p>
    <div v-for="{ vm, flags, note } in RECIPES" :key="vm">
      <FlagBox :vm="vm" :flags="flags" />
      <p class="dim">{{ note }}</p>
    </div>
  </section>
</template>

<style scoped>
.flags {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 4px;
  padding: 8px;
}
p {
  margin: 0;
}
</style>

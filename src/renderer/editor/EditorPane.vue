<template><div class="empty">Editor</div></template>

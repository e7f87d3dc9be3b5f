// The pages work without this: a click on a command selects it.
for (const command of navigator.clipboard ? document.querySelectorAll(".command") : []) {
  const button = command.querySelector("button");
  button.hidden = false;
  button.addEventListener("click", async () => {
    const text = command.querySelector("code").textContent;
    button.textContent = await navigator.clipboard.writeText(text).then(() => "Copied", () => "Not allowed");
    setTimeout(() => (button.textContent = "Copy"), 1500);
  });
}

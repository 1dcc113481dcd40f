async (address) => {
  const file = await (await fetch(address)).blob();
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = file.type === "image/png" ? "poster.png" : "poster.svg";
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

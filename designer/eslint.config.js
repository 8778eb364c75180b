import reactHooks from "eslint-plugin-react-hooks";
import typescript from "typescript-eslint";

export default typescript.config(typescript.configs.recommendedTypeChecked, reactHooks.configs["recommended-latest"], {
  languageOptions: { parserOptions: { projectService: true } },
});
